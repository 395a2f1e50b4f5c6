// Khenche's reviews on a shop's own site. A frame keeps each side's styles and scripts apart.
(() => {
  const script = document.currentScript;
  const { shop, productId = "", sku = "", lang } = script.dataset;
  if (!shop || !(productId || sku)) {
    console.error("Khenche: the script tag needs data-shop, and data-product-id or data-sku.");
    return;
  }
  const language = lang === "en" ? "en" : "vi";
  const address = new URL(`/shops/${encodeURIComponent(shop)}/widget/${language}/`, script.src);
  address.search = new URLSearchParams({ id: productId, sku });

  const frame = document.createElement("iframe");
  frame.src = address;
  frame.title = language === "en" ? "Reviews" : "Đánh giá";
  frame.className = "khenche-widget";
  const style = (name, value) => frame.style.setProperty(name, value, "important");
  // It stays out of sight until it reports a height, so an error page never shows.
  const initial = {
    display: "block",
    position: "static",
    visibility: "hidden",
    width: "100%",
    height: "0",
    "min-height": "0",
    "max-height": "none",
    padding: "0",
    border: "0",
  };
  Object.entries(initial).forEach(([name, value]) => style(name, value));

  addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== address.origin) return;
    if (!Number.isFinite(data?.khencheHeight)) return;
    style("height", `${data.khencheHeight + 1}px`);
    style("visibility", "visible");
  });
  script.after(frame);
})();
