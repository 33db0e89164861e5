"""Every name that a release's docs, lessons or generated assignments show still imports."""

from importlib import import_module
from types import ModuleType

import pytest

RELEASED = {
    "aisearch": """
        GraphMap GraphPartition GridMap Heuristic Pancakes Problem Result SearchLimitError
        SlidingPuzzle TableTooLargeError Trace additive_pdb astar audit best_first
        branch_and_bound cached_tables check clear_cache compare cost_to_go declare_consistent
        dominates exam_problem examples gaschnig greedy hill_climbing hint ida_star landmarks
        max_of pattern_db pattern_table read_heuristic read_scenarios relax score uniform_cost
        views weighted_astar
    """,
    "aisearch.views": """
        Picture View abstraction_explorer drag_heuristic draw draw_abstract_space draw_moved_tiles
        draw_pattern draw_state drop_rules explore figure flip_bits flip_pancakes grid_estimates
        ida_contours korf_solver optimality_proof pattern_picker peak_memory play_path
        plot_f_along_path plot_h_against_h_star plot_iterations plot_memory
        plot_nodes_against_depth plot_states_below plot_weights race replay_partition
        schaeffer_table search_tree show_source space_time_plot step_through symmetry_explorer
        try_bounds weight_explorer wida_explorer worked_table
    """,
    "aisearch.exercises": """
        ExamProblem Exercise Instance Mistake Report check diagram exam_problem exercise exercises
        find hint load_exercises score trying
    """,
    "aisearch.examples": """
        DATA romania a_to_z grenager when_to_stop overestimate reopening maze partition pancakes
        eight_puzzle hardest_eight_puzzles fifteen_puzzle korf100 korf_felner24
        hardest_fifteen_puzzles rows
    """,
    "aisearch.domains.readers": "read_board read_graph read_grid read_positions",
    "aisearch.heuristics.abstraction": "abstract search_backwards",
    "aisearch.search.best_first": "best_first_loop priority",
    "aisearch.search.branch_and_bound": "branch_and_bound_loop",
    "aisearch.search.hill_climbing": "hill_climbing_loop",
    "aisearch.search.ida_star": "ida_star_loop",
    "aisearch.exercises.grading.judging": "fresh_check",
    "aisearch.data": "",
    "aisearch.notebooks": "",
}


@pytest.mark.parametrize("path", RELEASED)
def test_released_names_import(path):
    module = import_module(path)
    for name in RELEASED[path].split():
        is_module = isinstance(getattr(module, name), ModuleType)
        assert is_module == (name in ("examples", "views")), name
