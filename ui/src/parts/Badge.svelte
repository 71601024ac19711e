<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Tone } from '../bindings';

  const { tone = 'plain', children }: { tone?: Tone; children: Snippet } = $props();
</script>

<span class={tone}>{@render children()}</span>

<style>
  span {
    flex: none;
    max-width: min(190px, 50%);
    padding: 1px 8px;
    border-radius: 10px;
    font-size: 11px;
    font-weight: 600;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .plain {
    background: var(--ground-soft);
    color: var(--text-soft);
  }
</style>
