// What a small screen needs: figures that enlarge, tables that say that they scroll, and contents
// that close after a choice.

function enlarge(figure) {
  const dialog = document.createElement("dialog");
  dialog.className = "enlarged";
  dialog.innerHTML = '<button type="button">Close</button><div tabindex="0"><img></div>';
  Object.assign(dialog.querySelector("img"), { src: figure.currentSrc, alt: figure.alt });
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

function offerToEnlarge(figure) {
  const button = document.createElement("button");
  Object.assign(button, { type: "button", className: "enlarge", textContent: "Enlarge" });
  button.addEventListener("click", () => enlarge(figure));
  (figure.closest(".rosim-player") ?? figure).after(button);
}

// A phone hides its scroll bars.
function sayIfItScrolls(box) {
  const hint = document.createElement("p");
  Object.assign(hint, { className: "scrolls", textContent: "Scroll the table sideways →" });
  box.before(hint);
  const update = () => (hint.hidden = box.scrollWidth <= box.clientWidth);
  const observer = new ResizeObserver(update);
  observer.observe(box);
  observer.observe(box.querySelector("table"));
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".bd-article img").forEach(offerToEnlarge);
  const boxes = ".pst-scrollable-table-container, .text_html:has(table)";
  document.querySelectorAll(boxes).forEach(sayIfItScrolls);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches(".bd-article img")) enlarge(target);
  target.closest("dialog[id$='sidebar-modal'] a[href]")?.closest("dialog").close();
});
