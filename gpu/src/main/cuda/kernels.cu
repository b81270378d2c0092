// All kernels, as one module. After a change to any of them, run gpu/make-ptx.
#include "columns.cu"
#include "combine.cu"
#include "dense.cu"
#include "interaction.cu"
#include "lookup.cu"
#include "quantize.cu"
#include "rows.cu"
#include "update.cu"
