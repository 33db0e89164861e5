"""`aisearch grade`: a class's notebooks in, marks and feedback out.

`files`, `students`, `enrolment` and `lessons` find who handed in what. For each notebook,
`marking` keeps the judges outside the `sandbox`, where a `worker` runs the student's code, and a
`link` carries calls and `values` between the two. `gradebook` writes the `rows`.
"""
