<template>
  <label class="button plain upload">
    {{ label }}
    <input type="file" :aria-label="label" @change="read" />
  </label>
</template>

<script>
module.exports = {
  methods: {
    async read(event) {
      const file = event.target.files[0];
      if (!file) return;
      this.receive(file.name, [await file.slice(0, this.limit + 1).arrayBuffer()]);
      event.target.value = ""; // so that the same file, once mended, can be chosen again
    },
  },
};
</script>
