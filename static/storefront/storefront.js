// Comforts on top of pages that work without scripts.
const byId = (id) => document.getElementById(id);
const on = (name, handle) => document.addEventListener(name, handle);

on("change", ({ target }) => {
  if (target.matches(".finder select")) target.form.requestSubmit();
});

// Links end in #reviews for browsers that load a whole page. Here nothing should jump.
on("htmx:configRequest", ({ detail }) => {
  detail.path = detail.path.split("#")[0];
});

// A refusal for sending too much carries its own explanation.
on("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status === 429) Object.assign(detail, { shouldSwap: true, isError: false });
});

on("htmx:beforeRequest", () => (byId("failure").hidden = true));
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  on(name, () => (byId("failure").hidden = false));
}

// Tell screen readers of the new list, and move the keyboard to it unless it is still at a filter.
on("htmx:afterSettle", ({ detail }) => {
  if (!detail.boosted) return;
  byId("announcer").textContent = byId("found").textContent;
  const focused = document.activeElement;
  if (!focused.closest("#reviews, #shelf")) byId("found").focus({ preventScroll: true });
  // On a phone the chips fill the screen, and their reviews would change out of sight.
  const [topics, results] = [".topics", ".results"].map((name) => document.querySelector(name));
  const isStacked = topics && results.offsetTop > topics.offsetTop + topics.offsetHeight;
  if (isStacked && detail.requestConfig.elt.closest(".topics, .overview")) results.scrollIntoView();
});

// Inside the widget, keep the frame as tall as its content.
if (document.documentElement.classList.contains("embedded")) {
  const report = () => parent.postMessage({ khencheHeight: document.body.offsetHeight }, "*");
  new ResizeObserver(report).observe(document.body);
  report(); // Browsers put off observing a frame that is out of sight.
}
