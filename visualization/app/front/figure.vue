<template>
  <div :class="['figure', classes]" v-html="svg" @pointerdown="locate"></div>
</template>

<script>
module.exports = {
  methods: {
    // Not a click: while the picture plays, what was pressed is gone before the button comes up.
    locate(event) {
      if (event.button !== 0 || !this.classes.includes("pressable")) return;
      const toPicture = this.$el.firstElementChild.getScreenCTM().inverse();
      const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
      this.press([at.x, at.y]);
    },
  },
};
</script>
