format: 1
op:
  [torch.constant.bool, torch.constant.float, torch.constant.int, torch.constant.none, torch.constant.str,
   torch.prim.ListConstruct, torch.vtensor.literal]
summary: An argument of one of torch-mlir's operators. It goes once nothing uses it.
inputs:
  elements: {type: any, list: true}
outputs:
  result: {type: any}
