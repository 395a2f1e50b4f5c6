// Applies a menu as soon as it changes, and keeps the address free of empty filters.
document.addEventListener("change", ({ target }) => {
  const waitsForDates = target.name === "period" && target.value === "custom";
  if (target.form?.id === "filters" && target.matches("select") && !waitsForDates) target.form.requestSubmit();
});

document.addEventListener("formdata", ({ target, formData }) => {
  if (target.id !== "filters") return;
  const usesDates = formData.get("period") === "custom";
  const kept = [...formData].filter(([name, value]) => value && (usesDates || !["start", "end"].includes(name)));
  for (const name of new Set(formData.keys())) formData.delete(name);
  for (const [name, value] of kept) formData.append(name, value);
});
