find_package(Sluice 0.1 REQUIRED)
