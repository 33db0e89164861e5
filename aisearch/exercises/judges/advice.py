"""The named mistakes of a search, and what to tell the student about each."""

from typing import Any

from aisearch.exercises.mistake import Mistake

ADVICE = {
    # The priority
    "g not accumulated": "A child's g is its parent's g plus the edge's cost, not that cost alone.",
    "h accumulated into g": "A child's g builds on its parent's g, not on its parent's f. Keep g "
    "apart, and add h only to form the priority.",
    "h accumulated": "The priority is the h of the state itself, not a sum along its path.",
    "the parent's h": "A child's priority needs h of the child, not of the state being expanded.",
    "the parent's g": "A child's priority needs the child's own g: add the edge's cost first.",
    "h ignored": "The states come in the order of g alone, as in uniform-cost search.",
    "g ignored": "The states come in the order of h alone, as in greedy search.",
    "costs in greedy's priority": "Greedy search looks at h alone, whatever the path has cost.",
    "steps counted, not costs": "g grows by each edge's cost, not by 1.",
    "weight applied to g": "The weight belongs on h: f = g + W × h, not W × g + h.",
    "weight has no effect": "The states come in plain A*'s order. The weight must multiply h "
    "alone: W × (g + h) changes no order.",
    "highest priority first": "Take the state whose priority is the lowest number.",
    "oldest state first": "The states come in breadth-first order. Take the lowest priority.",
    "newest state first": "The search always goes deeper. Take the lowest priority of the whole "
    "frontier, wherever that state is.",
    "no frontier": "The search only ever steps to a successor of its last state, like hill "
    "climbing. Keep the other states too, to come back to.",
    "wrong order": "A state was taken out of turn. Check each priority, and which is the lowest.",
    "state taken twice": "A cheaper path replaces the old one on the frontier, so here no state "
    "is taken twice.",
    "unfinished": "So far this is right. Go on until the goal's own turn has come: to generate it "
    "is not enough.",
    "path given for the order": "This is a path to the goal. List every state that is taken from "
    "the frontier, also those that lead nowhere.",
    # Stopping
    "goal tested on generation": "The first path to be generated need not be the cheapest. Test "
    "for the goal when a state is taken from the frontier.",
    "goal tested before the bound": "A goal whose f exceeds the bound must be cut off like any "
    "other node: a cheaper path may still exist.",
    "no stop at the goal": "The search goes on when the goal is next in line. It must end there.",
    "goal hard-coded": "The start and the goal differ from one problem to the next. Take them "
    "from the arguments.",
    "start equal to goal": "When the start is a goal, the path is that one state.",
    "no path": "When there is nothing left to try, return None.",
    "path missed": "There is a path. The search gives up too soon, or does not `return` it.",
    "h of 0 taken for the goal": "h may be 0 at a state that is no goal. Ask `problem.is_goal`.",
    "wrong path": "The course's small graphs went well, but this problem did not.",
    # States that are met again
    "successors skipped": "A successor that is already known is passed over, but the others must "
    "still be tried: that is `continue`, not `break`.",
    "f compared with g": "To tell whether a new path is cheaper, compare its g with the old g. "
    "h has no part in that.",
    "frontier out of order": "The order is right until a state is reached again. A state whose g "
    "drops needs its new priority, and a heap that loses an entry needs `heapq.heapify`.",
    "cheaper path to a frontier state ignored": "A state that is on the frontier can be reached "
    "again more cheaply. Then it needs the new g, the new parent and the new priority.",
    "no reopening": "Under an inconsistent h, a cheaper path can turn up to a state that was "
    "already expanded. That state must go back on the frontier.",
    "stale parent pointers": "The order of the search is right, but the path is not. Set a "
    "state's parent whenever its g improves, and only then.",
    "repeated states not detected": "The search goes round a cycle for ever. It must notice a "
    "state that it has met.",
    "a global visited set in IDA*": "A state that was first met by a costly path must be explored "
    "again by a cheaper one. Skip only the states on the current path.",
    "wrong next bound in IDA*": "Cut off only an f that is above the bound, and make the next "
    "bound the least f that was cut off. A larger step can return a costlier path, and a smaller "
    "one repeats work for nothing.",
    "wrong first bound": "The first bound is f of the start.",
    "cut-off states listed": "A state whose f is above the bound is cut off, not expanded.",
    "earlier iterations listed": "List only what the last iteration expands.",
    "wrong order in IDA*": "Finish all that lies below one successor before you try the next, and "
    "expand each state whose f is within the bound.",
    "no iterations": "IDA* forgets all that it has seen, and starts again for each new bound.",
    "not depth-first": "Each iteration goes level by level, so it holds a whole frontier. Use "
    "recursion, or take the newest node first.",
    "path not the cheapest": "Look at what happens when a state is reached a second time.",
    # The path
    "path reversed": "Parents lead from the goal back to the start. Turn the list round.",
    "path missing an end": "The path includes both the start and the goal.",
    "expanded states returned": "This is the order of the search. The path holds only the states "
    "on the way to the goal.",
    "broken path": "From the start to the goal, each state must be a successor of the one before.",
    "one list for all paths": "The state generated last is always the next, as when `path.append` "
    "changes a list that the entries share. Give each a new one: `path + [child]`.",
    "not a list of states": "Return the states alone: no actions, nodes or cost.",
    # Python
    "problem.h in place of h": "Use the `h` that you are handed. The problem's own may differ.",
    "whole costs assumed": "It works with whole numbers. Costs and h can be small fractions too, "
    "so do not round them, and do not take 1 for the smallest step.",
    "a number for infinity": "It works until the costs are very large. Does a number such as "
    "999999 stand for infinity? Use `math.inf`.",
    "is for ==": "Two equal states need not be the same object. Compare them with `==`, not `is`.",
    "ties that compare states": "When priorities tie, Python compares the next items of the "
    "tuples. Put a running number, such as `next(counter)`, straight after the priority.",
    "state 0 taken for nothing": "A state may be 0, which counts as false. Write `is not None`.",
    "states taken for text": "A state can be any hashable value, not only a name.",
    "memory of an earlier call": "The same problem went well once and failed the second time. A "
    "global variable, or a default argument such as `reached={}`, lives on between calls.",
    "no search": "The path holds states whose successors were never asked for.",
}


def named(name: str, **details: Any) -> Mistake:
    """The mistake of that name, with its advice."""
    return Mistake(name, ADVICE[name], **details)
