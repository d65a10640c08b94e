/** The parts of the service's answers that the page reads. `openapi.yaml` has them in full. */

export interface Fault {
  record: string;
  code: string;
  reason: string;
}

interface Card {
  name: string;
  available: boolean;
  remedy?: string;
  description: string;
  source: string;
  method: string;
  preset: "default" | "paper";
  classes: string[];
  caveats: string[];
}

export interface InteractionModel extends Card {
  kind: "interaction";
  training: {
    proteins: number;
    interacting: number;
    non_interacting: number;
    negatives: "given" | "random";
  };
  accuracy: {
    known_proteins: number;
    accuracy: number | null;
    auroc: number | null;
    degree_baseline_auroc: number | null;
  }[];
}

export interface ExpressionModel extends Card {
  kind: "expression";
  genes: number;
  platform: string | null;
  identifiers: string | null;
  units: string | null;
  training: { samples: number; class_sizes: Record<string, number> };
  accuracy: { samples: number; accuracy: number; majority_baseline: number };
}

export type Model = InteractionModel | ExpressionModel;

export interface Answer {
  model: { name: string };
  skipped?: Fault[];
  warnings: string[];
}

type PairLabel = "interacting" | "non_interacting";

export interface PairEvidence {
  a: string;
  b: string;
  label: PairLabel;
  drawn: boolean;
  coefficient: number;
}

export interface PairPrediction {
  id: string;
  a: string;
  b: string;
  label: PairLabel;
  score: number;
  residuals: Record<PairLabel, number>;
  probabilities: Record<PairLabel, number>;
  reliability: { known_proteins: number; expected_accuracy: number };
  in_training: PairLabel | null;
  evidence: PairEvidence[];
  solver: { status: string };
}

export interface PairAnswer extends Answer {
  prior: number;
  predictions: PairPrediction[];
}

export interface ScreenAnswer extends Answer {
  prior: number;
  hits: PairPrediction[];
}

export interface ProfilePrediction {
  id: string;
  label: string;
  closest: string;
  /** Null is infinity. */
  residuals: Record<string, number | null>;
  probabilities: Record<string, number>;
  coefficients: Record<string, number>;
  reliability: {
    expected_accuracy: number;
    gene_coverage: number;
    misfit: number;
    misfit_limit: number;
    baseline: number;
    baseline_limit: number | null;
  };
}

export interface ProfileAnswer extends Answer {
  intended_use: string;
  classes: string[];
  predictions: ProfilePrediction[];
}
