/** Synthetic input. */

import type { APIRequestContext } from "@playwright/test";

export const MARKUP = "<img src=x onerror=alert(1)>";

function randomNumbers(seed: number) {
  let state = 7919 * seed + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export function protein(seed: number, length = 120) {
  const random = randomNumbers(seed);
  return Array.from({ length }, () => "ACDEFGHIKLMNPQRSTVWY"[Math.floor(20 * random())]).join("");
}

export function fasta(names: string[]) {
  return names.map((name, index) => `>${name}\n${protein(index)}\n`).join("");
}

/**
 * A table for the leukemia model, with genes in rows. The samples are noisy copies of its examples,
 * except that one named `noise` is only that.
 */
export async function matrix(request: APIRequestContext, names: string[]) {
  const example = await request.get("v1/models/leukemia/example");
  const samples: { values: Record<string, number> }[] = (await example.json()).samples;
  const random = randomNumbers(1);
  const lines = Object.keys(samples[0]?.values ?? {}).map((gene) => {
    const values = names.map((name, index) => {
      const typical = samples[index % samples.length]?.values[gene] ?? 0;
      return name === "noise" ? 1000 * random() : typical * (0.8 + 0.4 * random());
    });
    return [gene, ...values.map((value) => value.toFixed(2))].join("\t");
  });
  return [["gene", ...names].join("\t"), ...lines, ""].join("\n");
}
