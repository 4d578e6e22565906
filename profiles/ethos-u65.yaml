format: 1
summary: Arm Ethos-U65, which takes the same graphs as the Ethos-U55
extends: ethos-u55
