// An NVTX injection library, loaded in the same way as Nsight's. It logs each range push and pop.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static int log_range_push(const char* name) { return fprintf(stderr, "nvtx push %s\n", name) < 0; }

static int log_range_pop(void) { return fputs("nvtx pop\n", stderr) < 0; }

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
  const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable table = NULL;
  unsigned size = 0;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size)) return 0;
  *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)log_range_push;
  *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)log_range_pop;
  return 1;
}
