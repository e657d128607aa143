# The public names, which `import bayesloom as bl` offers.

from .analysis.arc_confidence import arc_confidence
from .analysis.arc_strength import arc_strength
from .analysis.canvas_picture import save_picture
from .analysis.case_scores import score
from .analysis.conflict import conflict
from .analysis.credible_intervals import credible_intervals
from .analysis.decisions import solve
from .analysis.difference import compare_networks
from .analysis.dossier import dossier
from .analysis.explanation import explain
from .analysis.imputation import impute
from .analysis.information_gain import information_gain
from .analysis.intervention import intervention_effects
from .analysis.joint import joint_table
from .analysis.markov_blanket import markov_blanket
from .analysis.most_probable import most_probable
from .analysis.pairs import compare_pairs
from .analysis.perfect_information import perfect_information
from .analysis.posteriors import posteriors
from .analysis.relevance import d_separation
from .analysis.scenarios import compare_scenarios
from .analysis.sensitivity import sensitivity
from .analysis.soundness import check_model
from .analysis.structure_comparison import compare_structures
from .analysis.timeline import timeline
from .analysis.validation import validate
from .analysis.value_of_information import value_of_information
from .data.encoding import default_plans, encode
from .data.matching import DataMapping, cases_for
from .data.plans import ColumnPlan
from .data.reading import read_data
from .data.table import Data, InvalidData
from .data.writing import write_data
from .editing.experience import accept_as_prior, forget_counts
from .errors import BayesloomError, Cancelled, CycleError, FileError, ImpossibleEvidence, TooLarge
from .formats.files import LossWarning, export_losses, import_network, load, save
from .inference.beliefs import Beliefs
from .inference.decisions.induction import PrematureFinding
from .inference.engine import Engine, compile, tree_size
from .inference.tree import TreeSize
from .learning.adaptation import adapt
from .learning.fitting import NothingToLearn, fit
from .learning.robustness import robustness
from .learning.sequences import fit_sequences
from .learning.simulation import simulate
from .learning.structure.equivalence import undecided_arcs
from .learning.structure.learner import learn
from .learning.structure.node_tree import learn_tree
from .model.definitions.branches import Leaf, Split
from .model.definitions.decision import Decision
from .model.definitions.expression import Expression, ExpressionError
from .model.definitions.noisy import NoisyMax, NoisyOr
from .model.definitions.tree import Tree
from .model.definitions.utility import Utility, WeightedUtility
from .model.definitions.utility_expression import UtilityExpression
from .model.expectation import Expectation
from .model.findings import Distribution, Do, Likelihood, Mean, RuledOut
from .model.layout import Layout, Note
from .model.network import Network
from .model.node import Node
from .model.roles import Unsupported
from .model.unrolling import unroll

__all__ = [
    "BayesloomError",
    "Beliefs",
    "Cancelled",
    "ColumnPlan",
    "CycleError",
    "Data",
    "DataMapping",
    "Decision",
    "Distribution",
    "Do",
    "Engine",
    "Expectation",
    "Expression",
    "ExpressionError",
    "FileError",
    "ImpossibleEvidence",
    "InvalidData",
    "Layout",
    "Leaf",
    "Likelihood",
    "LossWarning",
    "Mean",
    "Network",
    "Node",
    "NoisyMax",
    "NoisyOr",
    "Note",
    "NothingToLearn",
    "PrematureFinding",
    "RuledOut",
    "Split",
    "TooLarge",
    "Tree",
    "TreeSize",
    "Unsupported",
    "Utility",
    "UtilityExpression",
    "WeightedUtility",
    "accept_as_prior",
    "adapt",
    "arc_confidence",
    "arc_strength",
    "cases_for",
    "check_model",
    "compare_networks",
    "compare_pairs",
    "compare_scenarios",
    "compare_structures",
    "compile",
    "conflict",
    "credible_intervals",
    "d_separation",
    "default_plans",
    "dossier",
    "encode",
    "explain",
    "export_losses",
    "fit",
    "fit_sequences",
    "forget_counts",
    "import_network",
    "impute",
    "information_gain",
    "intervention_effects",
    "joint_table",
    "learn",
    "learn_tree",
    "load",
    "markov_blanket",
    "most_probable",
    "perfect_information",
    "posteriors",
    "read_data",
    "robustness",
    "save",
    "save_picture",
    "score",
    "sensitivity",
    "simulate",
    "solve",
    "timeline",
    "tree_size",
    "undecided_arcs",
    "unroll",
    "validate",
    "value_of_information",
    "write_data",
]
