"""Finding code by its shape, in patterns that are written as for ast-grep.

ast-grep parses, and finds where to look. The comparison is ours, because none of its levels of
strictness is right for a rule: `smart` misses `f(a, b)` for `f($$$, b, $$$)` and tells quotes
apart, and `relaxed` takes `===` for `==`.
"""
