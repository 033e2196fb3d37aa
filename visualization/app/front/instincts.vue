<template>
  <ol class="instincts">
    <li v-for="(row, k) in rows" :key="k" :class="{ off: !row.number, chosen: k === chosen }">
      <input type="checkbox" :checked="row.number > 0" :aria-label="`Row ${k + 1} on`"
        @change="toggle(k)" />
      <button :aria-label="`Edit row ${k + 1}`" @click="choose(k)">
        <span class="number">{{ row.number || "off" }}</span>
        <span class="events">
          <span v-for="(event, at) in row.events" :key="at"
            :class="at % 2 ? 'response' : 'stimulus'">{{ event }}</span>
        </span>
        <span :class="['worth', { shunned: row.shunned }]">{{ row.worth }}</span>
      </button>
    </li>
  </ol>
</template>
