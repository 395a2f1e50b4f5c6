for (const box of document.querySelectorAll(".copyable")) {
  const button = box.querySelector("button");
  // Browsers offer the clipboard only over HTTPS and on loopback. A click on the text selects it.
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(box.querySelector("pre").textContent);
    button.textContent = button.dataset.done;
  });
}

for (const all of document.querySelectorAll("[data-tick-all]")) {
  all.addEventListener("change", () => {
    for (const box of all.form.querySelectorAll("td [type=checkbox]")) box.checked = all.checked;
  });
}

for (const form of document.querySelectorAll("form[data-confirm]")) {
  form.addEventListener("submit", (event) => {
    if (!confirm(form.dataset.confirm)) event.preventDefault();
  });
}
