<script lang="ts">
  import type { Detail } from '../bindings';

  const { detail }: { detail: Detail } = $props();
</script>
