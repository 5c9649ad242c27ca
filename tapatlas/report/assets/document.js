// A click or Enter on a screenshot enlarges it.
for (const type of ["click", "keydown"]) {
  addEventListener(type, (event) => {
    if (type === "click" || event.key === "Enter") event.target.closest(".shot")?.classList.toggle("large");
  });
}

for (const image of document.querySelectorAll("img[data-picture]")) image.src = pictures[image.dataset.picture];
