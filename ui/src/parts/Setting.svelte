<!-- One line of a card: a name, a word of explanation, and its control. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { name, hint, children }: { name: string; hint?: string; children: Snippet } = $props();
</script>

<div class="row">
  <div class="grow">
    <div>{name}</div>
    {#if hint}<div class="soft prose">{hint}</div>{/if}
  </div>
  {@render children()}
</div>
