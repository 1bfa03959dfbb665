// What a small screen needs: figures that enlarge, and contents that close after a choice.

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

document.addEventListener("click", ({ target }) => {
  if (target.matches(".bd-article img")) enlarge(target);
  target.closest("dialog[id$='sidebar-modal'] a[href]")?.closest("dialog").close();
});
