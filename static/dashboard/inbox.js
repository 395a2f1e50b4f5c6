document.querySelector("[data-tick-all]")?.addEventListener("change", ({ target }) => {
  for (const box of document.querySelectorAll("[type=checkbox][name=review]")) box.checked = target.checked;
});

// On a phone the filters would fill the first screen.
if (matchMedia("(max-width: 40rem)").matches) document.querySelector(".narrowing")?.removeAttribute("open");
