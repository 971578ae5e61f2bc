// Shows a drawing's panels and reports clicks: a cell's `data-pick`, or a picture's [row, column].
const shown = new WeakMap()

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".plantlab-drawing")
  const focused = parentElement.activeElement?.dataset.pick
  const before = shown.get(root) ?? []

  // Unchanged panels stay, so their pictures are not decoded again.
  data.forEach((panel, index) => {
    if (index >= before.length) root.insertAdjacentHTML("beforeend", panel)
    else if (panel !== before[index]) root.children[index].outerHTML = panel
  })
  while (root.children.length > data.length) root.lastChild.remove()
  shown.set(root, data)
  if (focused) root.querySelector(`[data-pick="${focused}"]`)?.focus({ preventScroll: true })

  root.onclick = event => {
    const cell = event.target.closest("[data-pick]")
    const picture = event.target.closest("[data-pixels]")
    if (cell) {
      setTriggerValue("cell", Number(cell.dataset.pick))
    } else if (picture) {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse())
      setTriggerValue("pixel", [Math.round(y), Math.round(x)])
    }
  }
  root.onkeydown = event => {
    if (event.key === "Enter") event.target.click()
  }
}
