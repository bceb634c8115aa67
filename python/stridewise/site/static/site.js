// Filters and copy buttons. Every page can be read without them.
"use strict";

// A form filters the children of the element that it names. The field `q` searches their text, and
// any other must be among the words of their `data-` attribute of that name. The address keeps the
// choices, so that a link can make them.
function connectFilters(form) {
  const items = [...document.getElementById(form.dataset.filters).children];
  const texts = items.map((item) => (item.dataset.q ?? item.textContent).toLowerCase());

  function apply() {
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    let shown = 0;
    items.forEach((item, at) => {
      item.hidden = !chosen.every(([name, value]) =>
        name === "q"
          ? value.toLowerCase().split(/\s+/).every((word) => texts[at].includes(word))
          : item.dataset[name]?.split(" ").includes(value));
      if (!item.hidden) shown += 1;
    });
    form.querySelector("output").textContent = `${shown} of ${items.length}`;
    return new URLSearchParams(chosen).toString();
  }

  function change() {
    const query = apply();
    history.replaceState(null, "", query ? `?${query}` : location.pathname);
  }

  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = form.elements.namedItem(name);
    if (field?.type === "checkbox") field.checked = true;
    else if (field) field.value = value;
  }
  form.addEventListener("input", change);
  form.addEventListener("reset", () => setTimeout(change));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  apply();
}

function addCopyButton(block) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  button.addEventListener("click", async () => {
    const copied = navigator.clipboard.writeText(block.firstElementChild.textContent);
    button.textContent = await copied.then(() => "Copied", () => "Not allowed");
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  block.append(button);
}

document.querySelectorAll("form[data-filters]").forEach(connectFilters);
if (navigator.clipboard) document.querySelectorAll(".code").forEach(addCopyButton);
