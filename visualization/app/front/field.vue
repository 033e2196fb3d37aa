<template>
  <label :class="['field', kind, { unsaved: typed !== value }]" :title="help">
    <span class="label">{{ label }}</span>
    <select v-if="kind === 'choice'" v-model="typed" :aria-label="label" @change="enter(typed)">
      <option v-for="option in options" :key="option" :value="option">{{ option }}</option>
    </select>
    <input v-else-if="kind === 'check'" v-model="typed" type="checkbox" :aria-label="label"
      @change="enter(typed)" />
    <textarea v-else-if="kind === 'lines'" v-model="typed" :aria-label="label" rows="7" wrap="off"
      spellcheck="false" @change="enter(typed)"></textarea>
    <input v-else v-model="typed" :aria-label="label" spellcheck="false" @change="enter(typed)" />
    <span class="help">{{ help }}</span>
  </label>
</template>

<script>
module.exports = {
  data: () => ({ typed: null }),
  created() {
    this.typed = this.value;
  },
  watch: {
    value(now) {
      this.typed = now;
    },
    label() {
      this.typed = this.value;
    },
  },
};
</script>
