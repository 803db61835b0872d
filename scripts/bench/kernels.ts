// Programs for the JIT. Each makes its inputs, computes, and prints the sum of its result.
import { times } from "./programs.ts";

class Writer {
  text = "";
  #count = 0;

  define(op: string, shape: string): Tensor {
    const name = `%v${this.#count++}`;
    this.text += `  ${name} = ${op}\n`;
    return { name, shape, type: `tensor<${shape}xf32>` };
  }

  /** Numbers between -0.5 and 0.5. */
  input(shape: string): Tensor {
    const dims = shape.split("x").map((_, i) => `d${i}`);
    const empty = this.define(`tensor.empty() : tensor<${shape}xf32>`, shape);
    const mix = (i: number) => `%i${i} = linalg.index ${i} : index
      %s${i} = arith.muli %h${i}, %c31 : index
      %h${i + 1} = arith.addi %s${i}, %i${i} : index`;
    return this.define(
      `linalg.generic {indexing_maps = [affine_map<(${dims}) -> (${dims})>], iterator_types = [${dims.map(() => '"parallel"')}]}
      outs(${empty.name} : ${empty.type}) { ^bb0(%unused: f32):
      %h0 = arith.constant ${this.#count} : index
      ${times(dims.length, mix)}
      %low = arith.andi %h${dims.length}, %c63 : index
      %whole = arith.index_cast %low : index to i32
      %float = arith.sitofp %whole : i32 to f32
      %scaled = arith.mulf %float, %sixtyFourth : f32
      %centred = arith.subf %scaled, %half : f32
      linalg.yield %centred : f32
    } -> ${empty.type}`,
      shape,
    );
  }

  linalg(op: string, shape: string, ...inputs: Tensor[]): Tensor {
    const { name, type } = this.define(`arith.constant dense<0.0> : tensor<${shape}xf32>`, shape);
    const operands = `ins(${inputs.map((t) => t.name)} : ${inputs.map((t) => t.type)})`;
    return this.define(`linalg.${op} ${operands} outs(${name} : ${type}) -> ${type}`, shape);
  }

  tosa(op: string, shape: string, inputs: (Tensor | typeof zero)[], attributes = ""): Tensor {
    const types = `(${inputs.map((t) => t.type)}) -> tensor<${shape}xf32>`;
    return this.define(`tosa.${op} ${inputs.map((t) => t.name)} {${attributes}} : ${types}`, shape);
  }

  relu(x: Tensor): Tensor {
    return this.tosa("clamp", x.shape, [x], "min_val = 0.0 : f32, max_val = 6.0 : f32");
  }

  convolve(x: Tensor, size: number, from: number, to: number): Tensor {
    const operands = [x, this.input(`${to}x3x3x${from}`), this.input(`${to}`), zero, zero];
    const pair = "array<i64: 1, 1>";
    const attributes = `acc_type = f32, pad = array<i64: 1, 1, 1, 1>, stride = ${pair}, dilation = ${pair}`;
    return this.tosa("conv2d", `1x${size}x${size}x${to}`, operands, attributes);
  }

  pool(x: Tensor, shape: string): Tensor {
    const window = "kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>";
    return this.tosa("max_pool2d", shape, [x], window);
  }

  softmax(x: Tensor, rows: string): Tensor {
    const most = this.tosa("reduce_max", rows, [x], "axis = 2 : i32");
    const powers = this.tosa("exp", x.shape, [this.tosa("sub", x.shape, [x, most])]);
    const share = this.tosa("reciprocal", rows, [this.tosa("reduce_sum", rows, [powers], "axis = 2 : i32")]);
    return this.tosa("mul", x.shape, [powers, share, noShift]);
  }

  product(a: Tensor, b: Tensor, shape: string): Tensor {
    return this.tosa("matmul", shape, [a, b, zero, zero]);
  }
}

interface Tensor {
  name: string;
  shape: string;
  type: string;
}

const zero = { name: "%zero", type: "tensor<1xf32>" };
const noShift = { name: "%noShift", type: "tensor<1xi8>" };

function program(compute: (w: Writer) => Tensor): string {
  const w = new Writer();
  const { name, type, shape } = compute(w);
  return `func.func @main() {
  %c31 = arith.constant 31 : index
  %c63 = arith.constant 63 : index
  %half = arith.constant 0.5 : f32
  %sixtyFourth = arith.constant 0.015625 : f32
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %noShift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
${w.text}  %none = arith.constant dense<0.0> : tensor<f32>
  %total = linalg.reduce { arith.addf } ins(${name} : ${type}) outs(%none : tensor<f32>) dimensions = [${shape.split("x").map((_, i) => i)}]
  %sum = tensor.extract %total[] : tensor<f32>
  vector.print %sum : f32
  return
}
`;
}

const transposed = `matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]`;

export const kernels: Record<string, string> = {
  "matmul 512": program((w) => w.linalg("matmul", "512x512", w.input("512x512"), w.input("512x512"))),
  "matmul 300x250x410, transposed": program((w) =>
    w.linalg(transposed, "300x250", w.input("300x410"), w.input("250x410")),
  ),
  "batch matmul": program((w) => w.product(w.input("16x96x128"), w.input("16x128x96"), "16x96x96")),
  "matrix by vector": program((w) => w.linalg("matvec", "2048", w.input("2048x2048"), w.input("2048"))),
  convolution: program((w) => w.convolve(w.input("1x56x56x64"), 56, 64, 64)),
  "depthwise convolution": program((w) =>
    w.linalg("depthwise_conv_2d_nhwc_hwc", "1x112x112x64", w.input("1x114x114x64"), w.input("3x3x64")),
  ),
  pooling: program((w) => w.pool(w.input("1x224x224x32"), "1x112x112x32")),
  elementwise: program((w) => {
    const [x, y] = [w.input("1024x1024"), w.input("1024x1024")];
    return w.relu(w.tosa("add", x.shape, [w.tosa("mul", x.shape, [x, y, noShift]), y]));
  }),
  softmax: program((w) => w.softmax(w.input("1x1024x1024"), "1x1024x1")),
  "three-layer perceptron": program((w) =>
    [0, 1, 2].reduce((x) => w.relu(w.product(x, w.input("1x384x384"), x.shape)), w.input("1x128x384")),
  ),
  "convolutional network": program((w) => {
    const first = w.pool(w.relu(w.convolve(w.input("1x64x64x3"), 64, 3, 32)), "1x32x32x32");
    const second = w.pool(w.relu(w.convolve(first, 32, 32, 64)), "1x16x16x64");
    return w.relu(w.convolve(second, 16, 64, 128));
  }),
  attention: program((w) => {
    const scores = w.product(w.input("8x256x64"), w.input("8x64x256"), "8x256x256");
    return w.product(w.softmax(scores, "8x256x1"), w.input("8x256x64"), "8x256x64");
  }),
};

/** Prints the seconds that the multiplication alone takes. */
export const timedMatmul = `func.func private @rtclock() -> f64
func.func @main() {
  %x = arith.constant 1.5 : f32
${["a", "b", "c"].map((m) => `  %${m} = memref.alloc() : memref<512x512xf32>\n  linalg.fill ins(%x : f32) outs(%${m} : memref<512x512xf32>)`).join("\n")}
  %start = call @rtclock() : () -> f64
  linalg.matmul ins(%a, %b : memref<512x512xf32>, memref<512x512xf32>) outs(%c : memref<512x512xf32>)
  %end = call @rtclock() : () -> f64
  %seconds = arith.subf %end, %start : f64
  vector.print %seconds : f64
  %i = arith.constant 7 : index
  %kept = memref.load %c[%i, %i] : memref<512x512xf32>
  vector.print %kept : f32
  return
}
`;
