<template>
  <div class="card why">
    <div class="senses">
      <span class="caption">Senses</span>
      <span v-for="(words, k) in senses" :key="k" class="stimulus">{{ words }}</span>
      <span v-if="action" class="caption">Does</span>
      <span v-if="action" class="response">{{ action }}</span>
    </div>
    <p class="sentence">{{ sentence }}</p>
    <div v-if="witnesses.length">
      <span class="caption">Mediators at work</span>
      <div v-for="(row, k) in witnesses" :key="k" class="witness">
        <span class="badge" :style="{ borderColor: row.colour }">{{ row.name }}</span>
        <span class="gap">{{ row.words }}</span>
        <span class="hint">{{ row.figures }}</span>
      </div>
    </div>
  </div>
</template>
