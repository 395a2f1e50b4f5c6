// Applies a menu as soon as it changes, and keeps the address free of empty filters.
const filters = document.getElementById("filters");

document.addEventListener("change", ({ target }) => {
  const waitsForDates = target.name === "period" && target.value === "custom";
  if (target.form === filters && target.matches("select") && !waitsForDates) filters.requestSubmit();
});

filters.addEventListener("formdata", ({ formData }) => {
  const usesDates = formData.get("period") === "custom";
  const kept = [...formData].filter(([name, value]) => value && (usesDates || !["start", "end"].includes(name)));
  for (const name of new Set(formData.keys())) formData.delete(name);
  for (const [name, value] of kept) formData.append(name, value);
});
