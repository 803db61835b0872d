import { kernel } from "./kernel.ts";
import type { Lesson } from "./lesson.ts";

export const nvvm: Lesson = {
  name: "gpu-nvvm",
  title: "A kernel for CUDA",
  about: "From `gpu.launch` through NVVM to the LLVM IR that becomes PTX.",
  ir: kernel,
  pipeline: "builtin.module(gpu-kernel-outlining, gpu.module(convert-gpu-to-nvvm, canonicalize))",
  steps: [
    {
      stage: 0,
      text: "The region of `gpu.launch` runs once for each of 2 × 64 threads. There is no loop: each thread works out which element is its own, from its block's number and its place in that block. No GPU is needed here, since the interpreter plays every thread.",
      shows: "gpu.launch blocks",
    },
    {
      stage: 1,
      text: "Host and device need different compilers, so outlining moves the region into a `gpu.module`. What it used from outside becomes a parameter, and the thread's numbers become ops such as `gpu.thread_id`.",
      shows: "gpu.launch_func",
    },
    {
      stage: 3,
      text: "Only that module is lowered. NVVM is the llvm dialect plus NVIDIA's own ops: a thread's number is a read of a special register. Click `memref.load` in the input to find the load.",
      shows: "nvvm.read.ptx.sreg.tid.x",
    },
    {
      stage: 4,
      text: "This is what LLVM's NVPTX back end takes. `llc` turns it into PTX, which the driver compiles for the card at hand.",
      shows: "ptx_kernel",
    },
  ],
  task: {
    stage: 4,
    text: "A GPU has no C library. Compute `math.exp` of `%x` in place of the addition, and see what the kernel calls.",
    change: ["arith.addf %x, %x", "math.exp %x"],
    answer:
      "It calls `__nv_expf`. That comes from libdevice, a file of LLVM bitcode in the CUDA toolkit, which is linked in before the PTX is written.",
    shows: "__nv_expf",
  },
};
