"""`aisearch grade`: a class's notebooks in, marks and feedback out.

On the teacher's side, `files` and `students` find who handed in what, `lessons` tells which
lesson each notebook is, `supervising` runs it in a `sandbox`, and `gradebook` and `feedback` write
the results. Inside the sandbox, `worker` runs the steps from `planning` in a kernel, where
`judging` applies the checks.
"""
