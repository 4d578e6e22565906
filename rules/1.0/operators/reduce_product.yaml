format: 1
op: REDUCE_PRODUCT
summary: The product along an axis.
extends: [reduction, float-types]
