// Shows the HTML that Python sends, and tells Python what was clicked or typed.
function render({ model, el }) {
  el.classList.add("finite-robust", "tex2jax_ignore", "mathjax_ignore");
  for (const part of ["controls", "body"]) {
    const box = el.appendChild(document.createElement("div"));
    box.className = part;
    const show = () => {
      const focused = box.contains(document.activeElement) && document.activeElement.dataset.node;
      box.innerHTML = model.get(part);
      if (focused) box.querySelector(`[data-node="${CSS.escape(focused)}"]`)?.focus();
    };
    model.on(`change:${part}`, show);
    show();
  }

  const press = (event) => {
    const node = event.target.closest("[data-node]");
    const button = event.target.closest("button");
    if (node) model.send({ action: "click", value: JSON.parse(node.dataset.node), shift: event.shiftKey });
    if (button) model.send({ action: button.name, value: button.value });
  };
  const report = ({ target }) =>
    model.send({ action: target.name, argument: target.dataset.argument, value: target.value });

  el.addEventListener("click", press);
  el.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.dataset.node) press(event);
    event.stopPropagation();
  });
  el.addEventListener("input", (event) => event.target.type === "range" && report(event));
  el.addEventListener("change", (event) => event.target.type !== "range" && report(event));
}

export default { render };
