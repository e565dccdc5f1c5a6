import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BadInput } from '../../../shared/problem.ts';

/** Where each part lies in a model's folder or on the hub, best first. */
export const MODEL_PARTS = {
  tokenizer: ['tokenizer.json'],
  tokenizerConfig: ['tokenizer_config.json'],
  head: ['chaperone-head.json'],
  onnx: ['onnx/model_quantized.onnx', 'onnx/model.onnx', 'model.onnx'],
};

export interface ModelFiles {
  tokenizer: string;
  tokenizerConfig: string;
  onnx: string;
  /** Without one, the shipped head is used. */
  head?: string;
}

export function modelFilesIn(folder: string): ModelFiles {
  const find = (names: string[]): string | undefined => names.map((name) => join(folder, name)).find(existsSync);
  const need = (names: string[]): string => {
    const path = find(names);
    if (!path) throw new BadInput(`${folder} holds no ${names.join(' or ')}: choose the folder of an ONNX model.`);
    return path;
  };
  const { tokenizer, tokenizerConfig, onnx, head } = MODEL_PARTS;
  return { tokenizer: need(tokenizer), tokenizerConfig: need(tokenizerConfig), onnx: need(onnx), head: find(head) };
}
