"""Formulas that mostly have a value and that reach the rules, as text over the names of SCOPE.

In a template, {kind} stands for any alternative of that kind, and {kind u} for one with u in the place of @.
"""

import re

from hypothesis import strategies as st

from tests import strategies

SCOPE = strategies.SCOPE.with_variables(
    {"m": "integer >= 0", "j": "integer", "a": "real", "b": "real > 0", "p": "real in (-1, 1)"}
    | {"q": "vector(d)", "o": "sphere(d)"}
)

_PARTS = {
    "small": "1; 2; 3",
    "number": "1; 2; 3; -1; -2; 1/2; -1/2; 3/2; 1/3",
    "real": "{number}; {number}; {number}; a; a; b; rho; p",
    "positive": "1; 2; 1/2; 3; b; b; sqrt(2); 1 + a^2",
    "ratio": "1/2; -1/2; 1/3; -2/3; p; p; p^2; rho; 1 / (1 + b); exp(-b); {number}",
    "degree": "0; 1; 2; 3; 4; k; k; k; m; k + 1; 2 * k; 2 * k + 1",
    "exponent": "1; 2; 3; 1/2; 3/2; -1/2; -1; -2; k; b; a",
    "end": "1; b; oo",
    "operator": "<=; <; >=; >",
    "line": "@; @; -@; @ + {real}; {real} * @; {real} * @ + {real}",
    "polynomial": "1; @; @^2; @^3; {line @}; {line @}^2; @^2 + {real}; {line @} * {line @}; @^{degree}",
    "kink": "relu(@); relu(@); step(@); abs(@); sign(@); relu(@)^2; max(@, {real}); min(@, {real});"
    "max(@, @ / 3); abs(@)^{exponent}; cases(@ > {real}: {polynomial @}, else: {real}); min(relu(@), 1)",
    "bounded": "sin(@); cos(@); erf(@); erfc(@); tanh(@); atan(@); sigmoid(@); normal_cdf(@); normal_pdf(@);"
    "exp(-@^2); 1 / (1 + @^2); cos(@)^2",
    "smooth": "{bounded @}; {bounded @}; {polynomial @}; exp(@); cosh(@); sinh(@); gelu(@); softplus(@);"
    "sqrt(1 + @^2); log(1 + @^2)",
    "partial": "sqrt(@); log(@); 1 / @; @^{exponent}; asin(@); acos(@); sqrt(1 - @^2); log(1 + @); gamma(@);"
    "rgamma(@); tan(@); floor(@); sqrt(@^2); (@^2)^{exponent}; acos(cos(@)); atan(1 / @)",
    "any": "{kink @}; {smooth @}; {partial @}",
    "activation": "{kink @}; {kink @}; {kink @}; {smooth @}; {polynomial @}; f(@); f'(@)",
    "family": "hermite_prob({degree}, @); hermite({degree}, @); {spherical @}; {spherical @}",
    "spherical": "legendre({degree}, @); chebyshevt({degree}, @); chebyshevu({degree}, @);"
    "zonal({degree}, d, @); gegenbauer({degree}, {real}, @)",
    "counting": "@!; (2 * @)!; @!!; (2 * @ - 1)!!; binomial(2 * @, @); binomial({real}, @); rf({real}, @);"
    "binomial({degree}, @); gamma(@ + 1/2); gamma(@ / 2 + {positive}); rgamma(@ - {degree}); (-1)^@;"
    "floor(@ / {small}); harmonic_dim(d, @); delta(@, {degree}); cos(pi * @ / {small}); {number}^@; @ + 1",
    "term": "{polynomial @}; {counting @}; {ratio}^@; 1 / ((@ + {small}) * (@ + {small})); abs(@ - {degree});"
    "min(@, {degree}); sin(@ * a); cases(even(@): {polynomial @}, else: {real}); binomial(k, @)",
    "decay": "{ratio}^@; {ratio}^@; {real}^@ / @!; {real}^@ / (2 * @ + 1)!; {ratio}^@ / (@ + {small});"
    "1 / (@ + {positive})^{small}; (-1)^@ / (2 * @ + 1)^{small}; binomial(2 * @, @) * ({ratio} / 4)^@;"
    "1 / ((@ + {small}) * (@ + {positive})); rf({real}, @) * {ratio}^@ / @!",
    "weight": "exp(-{positive} * @^2); exp(-{positive} * abs(@)); normal_pdf({line @});"
    "1 / ({positive} + @^2)^{small}; 1 / cosh(@)^{small}",
    "growth": "{polynomial @}; @^{exponent}; log(@); exp({real} * @); sqrt(@^2 + {line @}); {any {line @}};"
    "(1 + {real} / @)^@; gamma(@ + {positive}) / gamma(@); {smooth {real} / @}; @ + {bounded @}",
    "scalar": "g; g; g; h; r; g + h; g - r",
    "fixed": "w; w; q; w + q; w / norm(w)",
    "projection": "dot(@, {fixed}); dot(@, {fixed}); @[1]; @[2]; @[i]; @[1] + @[2]",
    "vector": "x; x; y; z; z",
    "radial": "1; norm(@); norm(@)^2; norm(@)^{exponent}; exp(-{positive} * norm(@)^2); {projection @}",
    "of_scalar": "{activation {line @}}; {activation {line @}} * {polynomial @};"
    "{kink {line @}} * {activation {line @}}; {activation {line @}} * hermite_prob({degree}, @);"
    "{kink {polynomial @}}; exp({real} * @^2) * {polynomial @}; {any {line @}}",
    "of_vector": "{activation {line {projection @}}}; {activation {projection @}} * {radial @};"
    "{kink {projection @}} * {kink {projection @}}; {polynomial {projection @}} * {kink {projection @}};"
    "{radial @} * {radial @}; norm(@ - {fixed})^2 * {projection @}",
}

SUBJECTS = {
    "scalar averages": "E({of_scalar {scalar}}); E({of_scalar {scalar}}); Var({activation {line {scalar}}});"
    "P({polynomial {scalar}} {operator} {real}); E({activation u} * {activation v}); P(u > {line v});"
    "Cov({kink u}, {polynomial v}); E({kink {line g} + {line h}}); E({kink g} * {kink g + {real} * h});"
    "{any E({activation g} * {polynomial g})}; E({any E({polynomial g + h}, g)}, h)",
    "vector averages": "E({of_vector {vector}}); E({of_vector {vector}}); E({of_vector {vector}});"
    "E({kink dot(x, {vector})} * {radial x}); E({activation dot(z, o)} * {spherical dot(z, o)}, z);"
    "dot(E({kink dot(x, w)} * x, x), q); P({projection {vector}} {operator} {real}); Var({radial {vector}});"
    "E(sum({kink x[n]} * {polynomial x[1]}, n, 1, d));"
    "dot(grad(E({kink dot(x, w)} * dot(x, q), x), w), {fixed}); norm(E({activation {projection x}} * x, x))",
    "sums": "sum({term n}, n, {small}, {degree}); sum({term n} * {term n}, n, 0, {degree});"
    "sum({term n}, n, k, m); sum({polynomial n}, n, -k, j); sum({decay n}, n, {degree}, oo);"
    "sum({term n} * {decay n}, n, 0, oo); prod({line n} / (n + {positive}), n, 1, {degree});"
    "prod({term n}, n, {small}, {degree}); sum(sum({term n} * {term l}, l, 0, n), n, 0, {degree});"
    "prod(1 + {number} / (n + {small})^2, n, 1, oo); sum({family rho} * {decay n}, n, 0, oo)",
    "integrals": "integral({any {line s}}, s, {real}, {real}); integral({any s} * {polynomial s}, s, 0, 1);"
    "integral({of_scalar s} * {weight s}, s, -oo, oo); integral({any s} * {weight s}, s, 0, oo);"
    "integral(s^{exponent} * (1 - s)^{exponent}, s, 0, 1); integral({polynomial s} * {weight s}, s, a, oo);"
    "integral({polynomial sin(s)} * {activation cos({degree} * s)}, s, 0, {number} * pi);"
    "integral({activation s} * (1 - s^2)^{exponent}, s, -1, 1);"
    "integral({growth s} / s^{exponent}, s, 1, oo);"
    "integral({spherical s} * {spherical s}, s, -1, 1); integral({kink s} * {family s}, s, -1, 1)",
    "limits": "limit({growth c} / {growth c}, c, oo); limit({growth c} - {growth c}, c, oo);"
    "limit({any {line c}}, c, {number}); limit(({smooth c} - {smooth c}) / c^{small}, c, 0);"
    "limit({any b} * b^{exponent}, b, 0); limit({counting c} / {counting c} / c^{exponent}, c, oo);"
    "limit({bounded {growth c}}, c, oo); limit(sum({polynomial n / c}, n, 1, c) / c, c, oo);"
    "limit(E({kink b * g + {real}}), b, 0); limit(E({radial x}) / d^{exponent}, d, oo);"
    "limit({growth b} * {weight b}, b, oo)",
    "derivatives": "diff({partial {smooth t}}, t); diff({smooth {line t}} * {smooth t}, t, {small});"
    "diff({family rho}, rho, {small}); diff({smooth {line t}}, t, k); diff(f({smooth t}), t, {small});"
    "at(diff({smooth t} * abs(t)^{small}, t), t, {real}); diff(E({activation g + t}), t);"
    "diff(integral({smooth s * t}, s, 0, {line t}), t); diff(E({smooth u} * {polynomial v}), rho);"
    "dot(grad({smooth {projection w}} * {radial w}, w), q); diff(sum({decay n} * p^n, n, 0, oo), p)",
    "exchanges": "limit(integral(c^{exponent} * {weight c * s} * {polynomial s}, s, 0, {end}), c, oo);"
    "limit(integral(c^{exponent} * s^c * {smooth s}, s, 0, 1), c, oo);"
    "limit(E({activation g / c}) * c, c, oo);"
    "limit(E({bounded c * g + {real}}), c, oo); limit(sum({decay n} * {bounded n / c}, n, 1, oo), c, oo);"
    "limit(sum({decay n} * p^n, n, 0, oo) * (1 - p), p, 1);"
    "integral(sum({decay n} * s^n, n, 0, oo), s, 0, 1);"
    "sum(integral(s^n * {any s}, s, 0, 1) * {ratio}^n, n, 0, {degree}); E(sum({decay n} * g^n, n, 0, oo));"
    "sum(E({kink g} * hermite_prob(n, g)) * {ratio}^n / n!, n, 0, oo); diff(E({kink t * g}), t, {small});"
    "diff(integral({kink s - t}, s, {real}, {real}), t); E(integral({kink s}, s, 0, {line g}));"
    "integral(integral({kink s - l} * {polynomial l}, l, 0, {line s}), s, 0, 1);"
    "integral(E({kink {line g} + s}) * {polynomial s}, s, 0, 1); diff({kink t} * {kink {line t}}, t)",
    "algebra": "{any {any {line t}}}; {any {line t}} * {any {line t}}; {kink {line t}} - {kink {line t}};"
    "{counting {degree}} / {counting {degree}}; {counting j} * {counting {degree}}; {family {number}};"
    "{family 0}; {family rho} * {polynomial rho}; {family cos(t)}; {family -t} - {family t};"
    "iterate({map}, {degree}, {real}); {any angle({fixed}, {fixed})}; {partial {number}} * {any {number}}",
}
_OTHERS = {
    "near 0": "{smooth {line t}}; {smooth t} * {any {line t}}; {any {smooth t}}; {smooth t} / {smooth t};"
    "({positive} + t)^{exponent}; integral({smooth s}, s, 0, t); E({smooth t * g});"
    "{partial t^{small} + 1/2}",
    "far out": "{growth b}; {growth b} / {growth b}; {growth b} - {growth b}; {any {growth b}};"
    "gamma(b / 2 + {real}) / gamma(b / 2 + {real}); integral({weight s}, s, b, oo)",
    "map": "relu; abs; square; triangle; sign; sqrt",
    "inequality": "{any {line t}} {operator} {any {line t}}; {any b} {operator} {growth b};"
    "{smooth rho} {operator} {polynomial rho}; {counting k} {operator} {counting k} * {counting k};"
    "{bounded t} * {bounded {line t}} {operator} {number}; {any p} != {any p};"
    "E({activation {line g}}) {operator} {real}; sum({decay n}, n, 1, k) {operator} {positive}",
    "asymptotic": "{growth b} ~ {growth b} as b -> oo; {growth d} == O(d^{exponent}) as d -> oo;"
    "{smooth t} == {polynomial t} + O(t^{small}) as t -> 0; {counting k} == O({counting k}) as k -> oo;"
    "{growth d} + {growth d} == O({growth d}) as d -> oo; {any b} == O({any b}) as b -> 0",
}
_KINDS = {
    kind: [each.strip() for each in text.split(";")] for kind, text in (_PARTS | SUBJECTS | _OTHERS).items()
}
_INNERMOST = re.compile(r"\{(\w+) ?([^{}]*)\}")
_BRACKETS = re.compile(r"\([^()]*\)")
_ATOM = re.compile(r"[\w'\[\]]+|[<>=]+")


def _bracketed(text):
    outside = text
    while _BRACKETS.search(outside):
        outside = _BRACKETS.sub("_", outside)
    return text if _ATOM.fullmatch(outside) else f"({text})"


def _written(kind, argument, random):
    text = random.choice(_KINDS[kind]).replace("@", _bracketed(argument))
    while slot := _INNERMOST.search(text):
        text = text[: slot.start()] + _bracketed(_written(*slot.groups(), random)) + text[slot.end() :]
    return text


def formulas(kind):
    """Of a kind in SUBJECTS or _OTHERS. The choices are uniform, for variety."""
    return st.randoms(use_true_random=True).map(lambda random: _written(kind, "", random))
