<!-- A list of texts, one on each line. -->
<script lang="ts">
  import { untrack } from 'svelte';

  let { label, example, items = $bindable() }: { label: string; example: string; items?: string[] } = $props();

  let text = $state(untrack(() => items?.join('\n') ?? ''));

  function oninput({ currentTarget }: { currentTarget: HTMLTextAreaElement }): void {
    text = currentTarget.value;
    items = text.split('\n').flatMap((line) => line.trim() || []);
  }
</script>

<label class="field grow">
  {label}
  <textarea
    class="mono"
    rows={text.split('\n').length}
    placeholder="e.g. {example}"
    spellcheck="false"
    value={text}
    {oninput}></textarea>
</label>

<style>
  textarea {
    resize: none;
  }
</style>
