format: 1
summary: Arm Ethos-U65, which takes the same graphs as the Ethos-U55
device: ethos-u65
aliases: [ethos-u65-256, ethos-u65-512]
extends: ethos-u55
