<!-- A sentence from the app, with what it has between backticks set as code. -->
<script lang="ts">
  import { short } from '../lib/words';

  const { text }: { text: string } = $props();
</script>

{#each short(text).split(/`([^`]+)`/) as part, index (index)}{#if index % 2}<code>
      {part}
    </code>{:else}{part}{/if}{/each}
