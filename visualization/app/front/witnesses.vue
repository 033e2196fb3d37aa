<template>
  <div class="witnesses">
    <span v-if="rows.length" class="caption">Mediators at work</span>
    <div v-for="row in rows" :key="row.name" class="witness">
      <span class="badge" :style="{ borderColor: row.colour }">{{ row.name }}</span>
      <span class="gap">{{ row.words }}</span>
      <span class="hint">{{ row.figures }}</span>
    </div>
  </div>
</template>
