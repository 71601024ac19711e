<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, hint, children }: { title: string; hint?: string; children?: Snippet } = $props();
</script>

<div class="stack">
  <strong>{title}</strong>
  {#if hint}<p class="soft prose">{hint}</p>{/if}
  {@render children?.()}
</div>

<style>
  div {
    align-items: center;
    gap: 8px;
    max-width: 360px;
    margin: 18vh auto 0;
    padding: 0 20px;
    text-align: center;
  }
</style>
