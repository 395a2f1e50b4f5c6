// Refuses a file that is too large before it is sent, and shows that an upload is under way.
const form = document.querySelector("form.upload");
if (form) {
  const input = form.elements.file;
  const button = form.querySelector("button");
  const label = button.textContent;

  input.addEventListener("change", () => {
    const tooLarge = input.files[0]?.size > Number(input.dataset.largest);
    input.setCustomValidity(tooLarge ? form.dataset.tooLarge : "");
    input.reportValidity();
  });
  form.addEventListener("submit", () => {
    button.disabled = true;
    button.textContent = form.dataset.busy;
  });
  // The Back button restores the page as it was left.
  addEventListener("pageshow", () => {
    button.disabled = false;
    button.textContent = label;
  });
}
