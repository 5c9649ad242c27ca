// A click or Enter on a screenshot enlarges it, and Esc makes it small again.
for (const type of ["click", "keydown"]) {
  addEventListener(type, (event) => {
    if (type === "click" || event.key === "Enter") event.target.closest(".shot")?.classList.toggle("large");
  });
}

addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const shot of document.querySelectorAll(".shot.large")) shot.classList.remove("large");
});

// A link to a folded card unfolds it.
addEventListener("click", (event) => {
  const card = event.target.matches("a[href^='#']") && $(event.target.hash.slice(1));
  if (card) card.open = true;
});

for (const image of document.querySelectorAll("img[data-picture]")) image.src = pictures[image.dataset.picture];
