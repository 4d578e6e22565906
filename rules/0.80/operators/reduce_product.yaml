format: 1
op: REDUCE_PRODUCT
example: {spelled: reduce_prod}
