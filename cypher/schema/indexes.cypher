SHOW INDEXES YIELD name, labelsOrTypes, properties, state, populationPercent, failureMessage, options
