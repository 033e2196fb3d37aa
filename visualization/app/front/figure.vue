<template>
  <div :class="['figure', classes]" @pointerdown="locate"></div>
</template>

<script>
module.exports = {
  mounted() {
    this.draw();
  },
  watch: {
    svg() {
      this.draw();
    },
  },
  methods: {
    // Each shape is a line of the text. Keeping those that have not changed spares the browser
    // most of its parsing, layout and painting.
    draw() {
      const [head, ...lines] = this.svg.split("\n");
      const tail = lines.pop();
      if (!this.$el.firstChild) this.$el.innerHTML = head + tail;
      const root = this.$el.firstChild;
      const spare = new Map();
      for (const node of root.childNodes) {
        if (!spare.has(node.source)) spare.set(node.source, []);
        spare.get(node.source).push(node);
      }
      const kept = lines.map((line) => spare.get(line)?.shift());
      for (const nodes of spare.values()) nodes.forEach((node) => node.remove());

      const holder = document.createElement("template");
      holder.innerHTML = head + lines.filter((_, k) => !kept[k]).join("") + tail;
      const fresh = holder.content.firstChild;
      for (const { name, value } of fresh.attributes) {
        if (root.getAttribute(name) !== value) root.setAttribute(name, value);
      }
      let next = root.firstChild;
      lines.forEach((line, k) => {
        const node = kept[k] || fresh.firstChild;
        node.source = line;
        if (node === next) next = next.nextSibling;
        else root.insertBefore(node, next);
      });
    },
    // Not a click: while the picture plays, what was pressed is gone before the button comes up.
    locate(event) {
      if (event.button !== 0 || !this.classes.includes("pressable")) return;
      const toPicture = this.$el.firstChild.getScreenCTM().inverse();
      const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
      this.press([at.x, at.y]);
    },
  },
};
</script>
