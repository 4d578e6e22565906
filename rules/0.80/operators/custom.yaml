format: 1
op: CUSTOM
# The second names are LLVM 17's.
attributes:
  operator_name: {kind: string, spelled: [operator_name, identifier]}
  domain_name: {kind: string, spelled: [domain_name, config]}
needs: null
