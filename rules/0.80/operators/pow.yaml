format: 1
op: POW
# Every base and exponent has a defined result, though it may be NaN.
drop: [finite, negative-base, zero-base, base-may-be-negative]
