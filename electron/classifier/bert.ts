import { z } from 'zod';
import { FLOAT, onnxOf } from './onnx-writer.ts';
import type { Weights } from './safetensors.ts';

export const BertConfig = z.object({
  model_type: z.literal('bert'),
  hidden_act: z.literal('gelu'),
  hidden_size: z.int().positive(),
  num_attention_heads: z.int().positive(),
  num_hidden_layers: z.int().positive(),
  layer_norm_eps: z.number().gt(0).lt(1),
});
export type BertConfig = z.infer<typeof BertConfig>;

/** The tokens' embeddings. Rows are read from the file, since the table of words is most of a multilingual model. */
export function bertInput(weights: Weights, ids: number[]): Float32Array {
  const type = weights.read('embeddings.token_type_embeddings.weight', 0);
  const input = new Float32Array(ids.length * type.length);
  ids.forEach((id, index) => {
    const word = weights.read('embeddings.word_embeddings.weight', id);
    const place = weights.read('embeddings.position_embeddings.weight', index);
    input.set(
      word.map((value, column) => value + (place[column] ?? 0) + (type[column] ?? 0)),
      index * type.length,
    );
  });
  return input;
}

/** A matrix, transposed, in bytes with a scale for each output. In WebAssembly, bytes multiply faster than floats. */
function quantised(matrix: Float32Array, outputs: number, inputs: number): { bytes: Int8Array; scales: Float32Array } {
  const bytes = new Int8Array(matrix.length);
  const scales = Float32Array.from({ length: outputs }, (_, output) => {
    const row = matrix.subarray(output * inputs, (output + 1) * inputs);
    let most = 0;
    for (let input = 0; input < inputs; input++) most = Math.max(most, Math.abs(row[input] ?? 0));
    const scale = most / 127 || 1;
    for (let input = 0; input < inputs; input++)
      bytes[input * outputs + output] = Math.round((row[input] ?? 0) / scale);
    return scale;
  });
  return { bytes, scales };
}

/** A BERT encoder's first `layers` as an ONNX model, from and to one vector a token. */
export const bertOnnx = (config: BertConfig, weights: Weights, layers: number): Uint8Array =>
  onnxOf(({ input, constant, node }) => {
    const { hidden_size: width, num_attention_heads: heads, layer_norm_eps: epsilon } = config;
    const learnt = (name: string): string => constant(weights.read(name));
    const zero = constant(Int8Array.of(0), []);
    function dense(name: string, from: string): string {
      const [outputs = 0, inputs = 0] = weights.shapeOf(`${name}.weight`);
      const { bytes, scales } = quantised(weights.read(`${name}.weight`), outputs, inputs);
      const matrix = [constant(bytes, [inputs, outputs]), constant(scales), zero];
      return node('com.microsoft:DynamicQuantizeMatMul', [from, ...matrix, learnt(`${name}.bias`)]);
    }
    const norm = (name: string, from: string): string =>
      node('LayerNormalization', [from, learnt(`${name}.LayerNorm.weight`), learnt(`${name}.LayerNorm.bias`)], {
        epsilon,
      });
    const joined = (name: string, from: string, skipped: string): string =>
      norm(name, node('Add', [dense(`${name}.dense`, from), skipped]));
    const byHead = constant(BigInt64Array.from([-1, heads, width / heads], BigInt));
    const byToken = constant(BigInt64Array.from([-1, width], BigInt));
    const scale = constant(Float32Array.of(Math.sqrt(heads / width)), []);

    function attend(name: string, tokens: string): string {
      const part = (kind: string, perm: number[]): string =>
        node('Transpose', [node('Reshape', [dense(`${name}.${kind}`, tokens), byHead])], { perm });
      const fits = node('Mul', [node('MatMul', [part('query', [1, 0, 2]), part('key', [1, 2, 0])]), scale]);
      const mixed = node('MatMul', [node('Softmax', [fits]), part('value', [1, 0, 2])]);
      return node('Reshape', [node('Transpose', [mixed], { perm: [1, 0, 2] }), byToken]);
    }

    let tokens = norm('embeddings', input('tokens', FLOAT));
    for (let layer = 0; layer < Math.min(layers, config.num_hidden_layers); layer++) {
      const name = `encoder.layer.${layer}`;
      tokens = joined(`${name}.attention.output`, attend(`${name}.attention.self`, tokens), tokens);
      tokens = joined(`${name}.output`, node('Gelu', [dense(`${name}.intermediate.dense`, tokens)]), tokens);
    }
    return tokens;
  });
