// Shows a drawing's panels and reports clicks: a cell's `data-pick`, or a picture's [row, column].
const shown = new WeakMap()

// Changes only what differs, so that pictures are not decoded again and the keyboard's focus stays put.
function update(node, wanted) {
  if (node.isEqualNode(wanted)) return
  const alike = node.nodeName === wanted.nodeName && node.childNodes.length === wanted.childNodes.length
  if (!alike || !node.attributes) return node.replaceWith(wanted)
  for (const name of node.getAttributeNames()) if (!wanted.hasAttribute(name)) node.removeAttribute(name)
  for (const { name, value } of wanted.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value)
  Array.from(wanted.childNodes).forEach((child, index) => update(node.childNodes[index], child))
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".plantlab-drawing")
  const before = shown.get(root) ?? []
  const parser = document.createElement("template")
  data.forEach((panel, index) => {
    if (panel === before[index]) return
    parser.innerHTML = panel
    if (index < before.length) update(root.children[index], parser.content.firstChild)
    else root.append(parser.content)
  })
  while (root.children.length > data.length) root.lastChild.remove()
  shown.set(root, data)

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
