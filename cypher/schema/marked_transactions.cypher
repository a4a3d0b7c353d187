SHOW TRANSACTIONS YIELD transactionId, metaData WHERE metaData.kgembed = $mark RETURN transactionId
